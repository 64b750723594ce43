"""What the models look at: pictures, displays of items, and the graph nodes made of them."""
