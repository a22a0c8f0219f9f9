"""Changing a TEI file, or making one."""
