from craftwise.cli.main import main

main()
