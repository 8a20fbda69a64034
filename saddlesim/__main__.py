from saddlesim.cli.app import main

main()
