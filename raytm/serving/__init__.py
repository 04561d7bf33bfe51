"""`raytm serve`: one ASGI application, under uvicorn or on Ray Serve."""
