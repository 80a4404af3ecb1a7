"""A verdict with its workings or its proof. Each step is checked before it is printed."""
