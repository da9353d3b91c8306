"""Getting text and lists of names to the kernel that reads them."""
