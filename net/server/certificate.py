"""The server's TLS certificate: the operator's, or one made on the first start."""

import datetime
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from net.protocol.address import fingerprint_of
from net.server.settings import StartupError

_PEM = serialization.Encoding.PEM


def load_tls(path: Path, key: Path | None) -> tuple[ssl.SSLContext, str]:
    """The context, and the certificate's fingerprint. Raises `StartupError`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # No client resumes sessions, and a ticket costs as much as a move.
    context.num_tickets = 0
    context.options |= ssl.OP_NO_RENEGOTIATION
    try:
        # With no password given, OpenSSL would stop to ask the terminal for one.
        context.load_cert_chain(path, key, password="")
        certificate = x509.load_pem_x509_certificates(path.read_bytes())[0]
    except (OSError, ValueError) as error:
        is_content = isinstance(error, ssl.SSLError | ValueError)
        cause = "they must be a matching, unencrypted pair in PEM" if is_content else error
        raise StartupError(
            f"Cannot use the certificate {path} and the key {key or 'in it'}: {cause}."
        ) from None
    return context, fingerprint_of(certificate.public_bytes(serialization.Encoding.DER))


@contextmanager
def pem_file(pem: bytes) -> Iterator[Path]:
    """OpenSSL takes a key only from a file. This one is its owner's alone, and short-lived."""
    with NamedTemporaryFile(buffering=0) as file:
        file.write(pem)
        yield Path(file.name)


def make_certificate(host: str = "inarow") -> bytes:
    """A self-signed certificate and its key, in one PEM file so that they cannot part."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=1))
        # RFC 5280's date for "never": clients trust the fingerprint, which must not change.
        .not_valid_after(datetime.datetime(9999, 12, 31, 23, 59, 59, tzinfo=datetime.UTC))
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(
        _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(_PEM) + private
