from raytm.cli import main

main()
