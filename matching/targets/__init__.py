"""What is searched for: the parts of each item, their pieces, and the information in their words."""
