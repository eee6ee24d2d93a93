"""The pages of the web application, and the forms that they send."""
