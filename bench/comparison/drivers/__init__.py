"""Scripts run by a peer's own Python, as SCRIPT SCENE.json OUTPUT.exr SPP SEED THREADS."""
