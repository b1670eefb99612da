"""Ray addresses, checked before Ray sees them: it would try a dead one for many minutes."""

import os
import socket
from urllib.parse import urlsplit

from evenhand.sim.core.errors import EvenhandError, InputError
from evenhand.sim.core.text import Text
from evenhand.sim.core.values import normalise

#: Ray's own words for a new Ray on this machine, and for the cluster that this machine is a node of.
LOCAL, AUTO = "local", "auto"
JOINING = Text(
    "Run Evenhand on one of the cluster's nodes or with `ray job submit`, or else connect to ray://HOST:10001."
)
_CLIENT = "ray://"
_GCS_PORT, _CLIENT_PORT = 6379, 10001
_KNOCK_SECONDS = 4.0
#: Ray speaks gRPC, so it answers HTTP/2's opening, which ends in an empty settings frame, with settings of its own.
_OPENING, _SETTINGS = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0", b"\4"


def read_address(given: str | None) -> str | None:
    """`given`, or else RAY_ADDRESS, with its port filled in."""
    source, text = ("ray", given) if given else ("RAY_ADDRESS", os.environ.get("RAY_ADDRESS"))
    if not (address := normalise(str(text or ""))):
        return None
    if address.lower() in (LOCAL, AUTO):
        return address.lower()
    if address.startswith(("http://", "https://")):
        raise InputError(
            Text(
                "`{source}`: {address} is a dashboard's address, which only `ray job submit` takes. Give the head's "
                "HOST:6379 or ray://HOST:10001, or `--ray local` to play on this machine.",
                source=source,
                address=address,
            )
        )
    try:
        host, port = _host_and_port(address)
    except ValueError:
        raise InputError(
            Text(
                "`{source}`: `{address}` is not a Ray address. Write HOST:PORT, ray://HOST:PORT, auto or local.",
                source=source,
                address=address,
            )
        ) from None
    scheme = _CLIENT if address.startswith(_CLIENT) else ""
    return f"{scheme}[{host}]:{port}" if ":" in host else f"{scheme}{host}:{port}"


def knock(address: str) -> None:
    """Fails at once if no Ray listens at `address`."""
    if address in (LOCAL, AUTO):
        return
    try:
        connection = socket.create_connection(_host_and_port(address), _KNOCK_SECONDS)
    except OSError as error:
        raise EvenhandError(
            Text(
                "No Ray cluster answers at {address} ({reason}). Check the address, and that the "
                "cluster is up. To play on this machine, leave out `--ray` and unset RAY_ADDRESS.",
                address=address,
                reason=error.strerror or str(error),
            )
        ) from None
    with connection:
        if os.environ.get("RAY_USE_TLS", "0").lower() not in ("1", "true") and not _speaks_grpc(connection):
            raise EvenhandError(
                Text(
                    "No Ray cluster answers at {address}, though the port is open. Give the head's own port (usually "
                    "6379, or 10001 with ray://), not the dashboard's. For TLS, set RAY_USE_TLS=1.",
                    address=address,
                )
            )


def _speaks_grpc(connection: socket.socket) -> bool:
    try:
        connection.sendall(_OPENING)
        with connection.makefile("rb") as answer:
            return answer.read(4)[3:] == _SETTINGS
    except OSError:
        return False


def _host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(f"//{address.removeprefix(_CLIENT)}")
    if not parts.hostname or parts.path.strip("/") or parts.username or parts.port == 0 or " " in address:
        raise ValueError(address)
    parts.hostname.encode("idna")
    return parts.hostname, parts.port or (_CLIENT_PORT if address.startswith(_CLIENT) else _GCS_PORT)
