from banto.cli import main

main()
