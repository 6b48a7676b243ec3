"""Every PDF, on one page layout. These modules are slow to import."""
