"""What earlier releases left behind, for test_released.py. pin.py adds a release."""
