from premsel.cli import main

main()
