# Completion of tripod for fish. The program itself says what may come next.
function __tripod_next
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l option (string match -r -- '^--[^=]*=' "$current"; or echo)
    set -l value (string replace -r -- '^--[^=]*=' '' "$current"; or true)
    for line in (printf '%s\n' $words[2..] "$current" | $words[1] completion next 2>/dev/null)
        switch $line
            case :files
                printf '%s\n' "$option"(__fish_complete_path "$value")
            case :directories
                printf '%s\n' "$option"(__fish_complete_directories "$value")
            case '*'
                printf '%s\n' "$option$line"
        end
    end
end
complete -c tripod -f -a '(__tripod_next)'
