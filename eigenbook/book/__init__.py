"""What the chapters share: figure style, sliders, recorded tables and exercise checks."""
