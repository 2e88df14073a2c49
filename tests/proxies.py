"""A real PgBouncer, and a real nginx, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from benchmarks.servers import free_port
from tests.support import unavailable, wait_for


@contextmanager
def _listening(program, arguments, port):
    found = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin") or unavailable(f"{program} is not installed")
    with subprocess.Popen([found, *arguments]) as process:

        def answers():
            assert process.poll() is None
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(answers)
            yield
        finally:
            process.terminate()


@contextmanager
def pgbouncer(postgres, db):
    """Yields the URL. Round robin, so that one client's transactions do meet different connections."""
    port = free_port()
    Path("pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=newsloom\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 4\n"
    )
    with _listening("pgbouncer", ["-q", *(["-u", "nobody"] if os.getuid() == 0 else []), "pgbouncer.ini"], port):
        yield db.replace(str(postgres.port), str(port), 1)


@contextmanager
def nginx(port, prefix, upstream):
    """An upstream that ends in a slash has the prefix stripped."""
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    Path("nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} "
        f"server {{ listen 127.0.0.1:{port}; location {prefix}/ {{ proxy_pass {upstream}; proxy_redirect off; }} }} }}"
    )
    with _listening("nginx", ["-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"], port):
        yield
