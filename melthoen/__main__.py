"""`python -m melthoen`."""

from melthoen.cli import main

if __name__ == "__main__":
    main()
