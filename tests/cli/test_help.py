from typer.main import get_command

from bot.cli import GROUPS, app


def test_help_lists_every_command_once_with_one_whole_line(borderbot):
    listed = [name for group in GROUPS.values() for name in group]
    assert sorted(listed) == sorted(get_command(app).commands), "add the command to GROUPS in bot/cli/__init__.py"
    lines = [" ".join(line.split()) for line in borderbot("--help", env={"COLUMNS": "80"}).stdout.splitlines()]
    assert all(f"{name} {summary}" in lines for group in GROUPS.values() for name, summary in group.items())
