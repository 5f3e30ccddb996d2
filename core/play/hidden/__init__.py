"""Hidden information: what each side knows, and worlds that hold no more than that."""
