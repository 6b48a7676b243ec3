"""The system packages that run.py needs on Debian and its derivatives."""

import os
import shutil
import subprocess
import sys

# The owners of the libraries that PySide6's wheel links to but does not carry, and a font.
OFFSCREEN = [
    "fonts-dejavu-core",
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libfreetype6",
    "libgl1",
    "libglib2.0-0",
    "libx11-6",
    "libxkbcommon0",
]
X11 = [
    "libx11-xcb1",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-render0",
    "libxcb-shape0",
    "libxcb-shm0",
    "libxcb-sync1",
    "libxcb-util1",
    "libxcb-xfixes0",
    "libxcb-xkb1",
    "libxkbcommon-x11-0",
]
WAYLAND = ["libwayland-client0", "libwayland-cursor0"]
QT = OFFSCREEN + X11 + WAYLAND


def ensure(*, qt: bool, venv: bool) -> None:
    """Install what is missing, or print the command that would. Does nothing on other systems."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    missing = not_installed(QT) if qt else []
    if venv:
        missing.append(f"python{sys.version_info.major}.{sys.version_info.minor}-venv")
    if not missing:
        return
    install = ["install", "-y", "--no-install-recommends", *missing]
    if apt_get := permitted_apt_get():
        print("Installing system packages:", *missing, file=sys.stderr, flush=True)
        # One unreachable source fails the update, yet the others may have all that is needed.
        succeeds([*apt_get, "update"])
        if succeeds([*apt_get, *install]):
            return
    sudo = "sudo " if os.geteuid() != 0 and shutil.which("sudo") else ""
    print(
        "Some system packages are missing, and FingerClass may not start without them. "
        f"To install them, run{'' if sudo else ' as root'}:\n\n"
        f"    {sudo}apt-get update && {sudo}apt-get {' '.join(install)}\n",
        file=sys.stderr,
        flush=True,
    )


def not_installed(packages: list[str]) -> list[str]:
    """Those of `packages` that this machine lacks for its own architecture.

    Debian 13 and Ubuntu 24.04 add t64 to some names. apt-get still accepts the plain name.
    """
    native = output(["dpkg", "--print-architecture"]).strip()
    columns = "${db:Status-Status} ${Architecture} ${Package}\n"
    names = [package + suffix for package in packages for suffix in ("", "t64")]
    rows = output(["dpkg-query", "--show", "--showformat", columns, *names]).splitlines()
    present = {
        row.split()[-1].removesuffix("t64")
        for row in rows
        if row.startswith((f"installed {native} ", "installed all "))
    }
    return [package for package in packages if package not in present]


def permitted_apt_get() -> list[str] | None:
    """The way to call apt-get with root's rights and no password, if there is one."""
    apt_get = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    if os.geteuid() == 0:
        return apt_get
    if shutil.which("sudo") and output(["sudo", "-n", "apt-get", "--version"]):
        return ["sudo", "-n", *apt_get]
    return None


def output(command: list[str]) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


def succeeds(command: list[str]) -> bool:
    """Run a command, showing its errors but not its progress."""
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    status = subprocess.call(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment
    )
    return status == 0
