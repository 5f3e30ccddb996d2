"""Campaigns as packs write them: the `campaigns` section, and the packs that each battle loads."""
