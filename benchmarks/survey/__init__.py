"""Every variant, kernel and interface at four sizes, with the worst cells ranked."""
