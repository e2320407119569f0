"""What is to be predicted. Each type of outcome has a module."""
