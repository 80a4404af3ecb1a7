"""Instances of what a problem leaves open, proposed and shrunk. Nothing here is trusted."""
