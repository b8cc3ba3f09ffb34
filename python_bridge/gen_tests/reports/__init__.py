"""What is written for people and programs to read, apart from tests."""
