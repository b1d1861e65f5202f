"""First contact with real services: does each go green at once, and leave no secret on disk?"""
