"""Proposals going out as files, decisions coming back, and the approval report."""
