"""Exporting a site, and importing one."""
