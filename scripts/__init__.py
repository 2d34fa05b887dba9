"""What sets Oboete up, and checks where it can be."""
