"""What a turn of the memory routes costs, by the number of users and of servers."""
