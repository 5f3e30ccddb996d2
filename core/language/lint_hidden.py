"""Warnings for a game that hides things."""

from melthoen.core.language.context import Context


def warn_of_giveaways(context: Context, own_files: frozenset[str]) -> None:
    """Everybody who spots a piece is told its id."""
    if not context.book.changes_engines("identifies"):
        return
    for piece in context.content.pieces:
        if piece.span.source.name in own_files and piece.type.id.casefold() in piece.id.casefold():
            message = f'the id "{piece.id}" tells an enemy what this piece is, identified or not'
            context.log.warning(
                piece.span, message, 'give it an "id" that says nothing, such as b1'
            )
