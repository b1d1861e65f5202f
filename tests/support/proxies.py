"""Real nginx and Caddy, with the configuration that `harness status` prints."""

from tests.support.project import wait_until
from tests.support.wire import free_port, is_up

_FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def start_proxy(project, program, name, old, new):
    port = free_port()
    flags = "--routing", name, "--upstream", old, "--replica", new, "--port", port
    printed = project.harness("status", "cassettes", *flags)
    assert printed.status == 0, printed.text
    if name == "nginx":
        own = "".join(f"{x}_temp_path .;" for x in _FOLDERS) + "access_log off;"
        routing = printed.text.replace("listen ", "listen 127.0.0.1:")
        head = "daemon off; master_process off; pid n.pid; events {}"
        path = project.write("proxy/nginx.conf", f"{head} http {{ {own}\n{routing} }}")
        argv = [program("nginx", "/usr/sbin/nginx"), "-p", path.parent, "-e", "stderr", "-c", path]
    else:
        options = "{\nadmin off\ndefault_bind 127.0.0.1\n}\n"
        path = project.write("proxy/Caddyfile", options + printed.text)
        argv = [program("caddy"), "run", "--config", path]
    home = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(path.parent))
    proxy = project.start(*argv, **home)
    wait_until(lambda: is_up(port) or proxy.poll() is not None)
    assert proxy.poll() is None, proxy.stdout.read()
    return f"http://127.0.0.1:{port}"
