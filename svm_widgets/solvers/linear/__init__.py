"""Methods for large problems whose weight vector w can be written down."""
