"""Find races: requests that overlap must end as they would one after the other, in some order."""
