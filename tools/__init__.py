"""Scripts that build and test the project. The add-on does not import them."""
