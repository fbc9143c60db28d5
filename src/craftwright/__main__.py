from craftwright.cli.main import main

main()
