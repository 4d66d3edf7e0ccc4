from claude_mem.client.cli import main

main()
