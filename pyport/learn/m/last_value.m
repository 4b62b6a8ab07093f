function value = last_value(steps__, last__)
% Run some statements, then return the value of an expression.
eval(steps__);
value = eval(last__);
end
