"""Reports. They read results, and never compare again."""
