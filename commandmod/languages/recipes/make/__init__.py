"""Makefiles, as GNU make 4 reads them."""
