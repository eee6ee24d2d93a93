"""What `apply` checks on the wikis before each edit."""
