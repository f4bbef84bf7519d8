namespace kinescope {}
