"""The database: proposals, their history and the runs that made them. SQLite or MariaDB."""
