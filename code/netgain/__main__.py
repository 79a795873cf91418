from netgain.cli import main

main()
