"""The commands, each a function with Typer annotations. `melthoen.cli.COMMANDS` lists them."""
