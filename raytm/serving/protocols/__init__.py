"""One module for each protocol. They read requests and word answers, and know no model."""
