"""The command group. Subcommands import their work only when they run, so that help is instant."""

import sqlite3
from typing import Any

import click

from edge.cli.appliance import check_command, doctor_command, install_command
from edge.cli.demo import demo_command
from edge.cli.export import export_command, import_command
from edge.cli.fly import fly_command
from edge.cli.infrared import infrared_command
from edge.cli.map import map_command
from edge.cli.plan import plan_command
from edge.cli.scene import classify_command, scene_command
from edge.cli.serve import serve_command
from edge.cli.viewshed import viewshed_command
from processing.errors import OverflightError


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Bad input gets one plain message and exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OverflightError as error:
            raise _Refusal(str(error)) from error
        except click.UsageError as error:
            raise _Refusal(f"{error.format_message()} See --help.") from error
        except BrokenPipeError:
            raise
        except (OSError, sqlite3.OperationalError) as error:
            raise _Refusal(f"{error}. Check the path, its permissions and the free space, then run again.") from error


@click.group(
    cls=_Commands,
    commands=[
        check_command,
        classify_command,
        demo_command,
        doctor_command,
        export_command,
        fly_command,
        import_command,
        infrared_command,
        install_command,
        map_command,
        plan_command,
        scene_command,
        serve_command,
        viewshed_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="overflight")
def main() -> None:
    """Drone photos in, live map out, with no network.

    \b
    Example:
      overflight map /media/card --out site
      overflight serve site
    """
