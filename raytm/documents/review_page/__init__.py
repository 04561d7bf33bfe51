"""The review page. The server's page is made of the same scripts, and some of its own."""
